# Part 1 has no main, so this only compiles the class. `grader check` runs it.
CXXFLAGS = -std=c++17 -Wall -Wextra -g

tourboard.o: tourboard.cpp tourboard.h point.h

clean:
	$(RM) tourboard.o

.PHONY: clean
