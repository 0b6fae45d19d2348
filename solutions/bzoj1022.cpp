// BZOJ 1022, "Little John": Nim in which whoever takes the last stone loses.
//
// The xor decides as in Nim, except that it is the other way round once no pile exceeds 1.
// O(piles).
#include "fastio.h"

static bool first_wins(const std::vector<int>& piles) {
    int sum = 0;
    bool all_moves_forced = true;
    for (std::size_t i = 0; i < piles.size(); ++i) {
        sum ^= piles[i];
        if (piles[i] > 1) all_moves_forced = false;
    }
    return (sum != 0) != all_moves_forced;
}

int main() {
    for (int cases = read_int(); cases > 0; --cases) {
        std::puts(first_wins(read_ints(read_int())) ? "John" : "Brother");
    }
    return 0;
}
