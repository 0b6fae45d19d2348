// HDU 1847, "Good Luck in CET-4 Everybody!": one pile, and a move takes a power of two.
//
// The multiples of 3 lose: no power of two is one, and taking 1 or 2 returns to them. O(1).
#include "fastio.h"

static int grundy_value(int pile) {
    return pile % 3;
}

int main() {
    for (int pile; try_read_int(pile);) {
        std::puts(grundy_value(pile) != 0 ? "Kiki" : "Cici");
    }
    return 0;
}
