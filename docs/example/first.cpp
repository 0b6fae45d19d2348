#include <algorithm>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    int sums[2] = {0, 0};
    for (int i = 0, money; i < n && std::cin >> money; i++) sums[i % 2] += money;
    std::cout << std::max(sums[0], sums[1]) << '\n';
}
