CXXFLAGS = -std=c++17 -Wall -Wextra -g

KnightsPath: KnightsPath.cpp
	$(CXX) $(CXXFLAGS) KnightsPath.cpp -o KnightsPath

clean:
	rm -f KnightsPath

.PHONY: clean
