#include <iostream>

int main() {
    int cases;
    std::cin >> cases;
    while (cases--) {
        int n, sum = 0;
        std::cin >> n;
        for (int pile; n-- && std::cin >> pile;) sum ^= pile;
        std::cout << (sum ? "first" : "second") << '\n';
    }
}
