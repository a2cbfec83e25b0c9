// A placeholder. Replace this file with your tourboard.cpp from part 1.
#include "tourboard.h"
