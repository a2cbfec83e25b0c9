/* Replaces small Visual Studio and DOS headers such as <malloc.h>. Students use them only for
   names that <stdlib.h> also declares. */
#include <stdlib.h>
