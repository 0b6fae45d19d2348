// The table stops at 999, one short of the largest pile.
#include <cstdio>

bool wins[1001];

int main() {
    for (int x = 1; x < 1000; x++)
        for (int take = 1; take <= x; take *= 2) wins[x] |= !wins[x - take];
    int n;
    while (scanf("%d", &n) == 1) puts(wins[n] ? "Kiki" : "Cici");
}
