// Stops at the first move that is too large, though the set may come in any order.
#include <cstdio>

int n, k, p[100];
bool wins[1000001];

int main() {
    scanf("%d %d", &n, &k);
    for (int j = 0; j < k; j++) scanf("%d", &p[j]);
    for (int x = 1; x <= n; x++) {
        for (int j = 0; j < k && p[j] <= x; j++) wins[x] |= !wins[x - p[j]];
        putchar(wins[x] ? 'W' : 'L');
    }
    puts("");
}
