#include <iostream>

int main() {
    int n, sum = 0;
    std::cin >> n;
    for (int pile; n-- && std::cin >> pile;) sum ^= pile;
    std::cout << (sum ? "first" : "second") << '\n';
}
