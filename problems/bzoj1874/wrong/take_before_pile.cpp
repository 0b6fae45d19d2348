// Breaks ties by the lowest take, not by the lowest pile.
#include <cstdio>

int n, m, a[10], b[10], sg[1001];

int main() {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    scanf("%d", &m);
    for (int j = 0; j < m; j++) scanf("%d", &b[j]);
    for (int x = 1; x <= 1000; x++) {
        bool seen[12] = {};
        for (int j = 0; j < m && b[j] <= x; j++) seen[sg[x - b[j]]] = true;
        while (seen[sg[x]]) sg[x]++;
    }
    int sum = 0;
    for (int i = 0; i < n; i++) sum ^= sg[a[i]];
    puts(sum ? "YES" : "NO");
    for (int j = 0; sum && j < m; j++)
        for (int i = 0; i < n; i++)
            if (b[j] <= a[i] && sg[a[i] - b[j]] == (sum ^ sg[a[i]])) {
                printf("%d %d\n", i + 1, b[j]);
                return 0;
            }
}
