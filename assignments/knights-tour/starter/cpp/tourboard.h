// A placeholder. Replace this file with your tourboard.h from part 1.
#ifndef TOURBOARD_H
#define TOURBOARD_H

#include "point.h"

class TourBoard;

#endif
