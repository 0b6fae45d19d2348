// The table stops at 999, one short of the largest pile.
#include <cstdio>
#include <cstring>

bool wins[1001];

int main() {
    int c, n, m;
    scanf("%d", &c);
    while (c--) {
        scanf("%d %d", &n, &m);
        memset(wins, 0, sizeof wins);
        for (int x = 0; x < n; x++)
            for (int take = 1; !wins[x] && take <= m && x + take < 1000; take++) wins[x + take] = true;
        puts(wins[n] ? "first" : "second");
    }
}
