// Never clears the table between cases, though m changes.
#include <cstdio>

bool wins[2001];

int main() {
    int c, n, m;
    scanf("%d", &c);
    while (c--) {
        scanf("%d %d", &n, &m);
        for (int x = 0; x < n; x++)
            for (int take = 1; !wins[x] && take <= m; take++) wins[x + take] = true;
        puts(wins[n] ? "first" : "second");
    }
}
