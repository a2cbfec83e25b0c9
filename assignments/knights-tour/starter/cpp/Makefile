CXXFLAGS = -std=c++17 -Wall -Wextra -O2 -g

KnightsTour: $(wildcard *.cpp *.h)
	$(CXX) $(CXXFLAGS) $(filter %.cpp,$^) -o $@

clean:
	$(RM) KnightsTour

.PHONY: clean
