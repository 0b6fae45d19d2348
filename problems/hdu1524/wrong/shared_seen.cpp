// Every level of the recursion clears and fills the same array of seen values.
#include <cstdio>
#include <cstring>

int n, count[1000], to[1000][1000], sg[1000];
bool seen[1001];

int value(int v) {
    if (sg[v] >= 0) return sg[v];
    memset(seen, 0, sizeof seen);
    for (int i = 0; i < count[v]; i++) seen[value(to[v][i])] = true;
    for (sg[v] = 0; seen[sg[v]];) sg[v]++;
    return sg[v];
}

int main() {
    while (scanf("%d", &n) == 1 && n) {
        for (int v = 0; v < n; v++) {
            scanf("%d", &count[v]);
            for (int i = 0; i < count[v]; i++) scanf("%d", &to[v][i]);
            sg[v] = -1;
        }
        int m, v;
        while (scanf("%d", &m) == 1 && m) {
            int sum = 0;
            while (m--) {
                scanf("%d", &v);
                sum ^= value(v);
            }
            puts(sum ? "WIN" : "LOSE");
        }
    }
}
