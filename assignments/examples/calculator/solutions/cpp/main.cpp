#include <cmath>
#include <iomanip>
#include <iostream>

double result_of(double left, char operation, double right) {
    switch (operation) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return left / right;
    default:
        return std::pow(left, right);
    }
}

int main() {
    double left = 0;
    char operation = 0;
    double right = 0;
    while (std::cin >> left >> operation >> right) {
        if (operation == '/' && right == 0) {
            std::cout << "Cannot divide by zero\n";
        } else {
            std::cout << std::setprecision(12) << result_of(left, operation, right) << '\n';
        }
    }
}
