// HDU 1849, "Rabbit and Grass": tokens on a strip move left, any distance, toward square 0.
//
// Tokens do not block each other, so one on square k is a Nim pile of k stones. O(tokens).
#include "fastio.h"

static bool first_wins(const std::vector<int>& squares) {
    int sum = 0;
    for (std::size_t i = 0; i < squares.size(); ++i) sum ^= squares[i];
    return sum != 0;
}

int main() {
    while (const int count = read_int()) {
        std::puts(first_wins(read_ints(count)) ? "Rabbit Win!" : "Grass Win!");
    }
    return 0;
}
