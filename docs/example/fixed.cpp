// The most money from a row of houses, taking no two neighbours.
#include <algorithm>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long best = 0, best_without_last = 0;
    for (int money; n-- && std::cin >> money;) {
        long long taking = best_without_last + money;
        best_without_last = best;
        best = std::max(best, taking);
    }
    std::cout << best << '\n';
}
