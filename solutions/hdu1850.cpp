// HDU 1850, "Being a Good Boy in Spring Festival": count the winning first moves in Nim.
//
// To leave a xor of 0, a pile must become `pile ^ sum`, which is a move only if that is smaller.
// O(piles).
#include "fastio.h"

static int winning_moves(const std::vector<int>& piles) {
    int sum = 0, moves = 0;
    for (std::size_t i = 0; i < piles.size(); ++i) sum ^= piles[i];
    for (std::size_t i = 0; i < piles.size(); ++i) moves += (piles[i] ^ sum) < piles[i];
    return moves;
}

int main() {
    while (const int count = read_int()) {
        std::printf("%d\n", winning_moves(read_ints(count)));
    }
    return 0;
}
