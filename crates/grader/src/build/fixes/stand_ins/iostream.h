/* Replaces old headers such as <iostream.h>, which declared the streams outside namespace std.
   */
#include <fstream>
#include <iomanip>
#include <iostream>
using std::cerr; using std::cin; using std::cout; using std::endl; using std::flush; using std::ws;
using std::ios; using std::istream; using std::ostream;
using std::fstream; using std::ifstream; using std::ofstream;
using std::setfill; using std::setiosflags; using std::setprecision; using std::setw;
