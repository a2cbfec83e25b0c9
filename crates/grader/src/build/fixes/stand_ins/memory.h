/* From the small headers of Visual Studio and DOS, students use only what this one declares. */
#include <stdlib.h>
