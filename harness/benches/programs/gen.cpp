#include <cstdlib>
#include <iostream>
#include <random>

int main(int count, char **arguments) {
    std::mt19937 random(count > 1 ? std::atoi(arguments[1]) : std::random_device()());
    int n = random() % 8 + 1;
    std::cout << n << '\n';
    while (n--) std::cout << random() % 1000 + 1 << " \n"[n == 0];
}
