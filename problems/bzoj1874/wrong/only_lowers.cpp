// Assumes, as in Nim, that a winning move lowers the pile's Grundy value.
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
    for (int i = 0; sum && i < n; i++)
        for (int j = 0; j < m && b[j] <= a[i]; j++)
            if (sg[a[i] - b[j]] == (sum ^ sg[a[i]]) && sg[a[i] - b[j]] < sg[a[i]]) {
                printf("%d %d\n", i + 1, b[j]);
                return 0;
            }
}
