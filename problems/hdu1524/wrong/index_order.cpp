// Assumes that every edge leads to a higher number, and fills the table from the last vertex down.
#include <cstdio>

int n, count[1000], to[1000][1000], sg[1000];

int main() {
    while (scanf("%d", &n) == 1 && n) {
        for (int v = 0; v < n; v++) {
            scanf("%d", &count[v]);
            for (int i = 0; i < count[v]; i++) scanf("%d", &to[v][i]);
            sg[v] = 0;
        }
        for (int v = n - 1; v >= 0; v--) {
            bool seen[1001] = {};
            for (int i = 0; i < count[v]; i++) seen[sg[to[v][i]]] = true;
            while (seen[sg[v]]) sg[v]++;
        }
        int m, v;
        while (scanf("%d", &m) == 1 && m) {
            int sum = 0;
            while (m--) {
                scanf("%d", &v);
                sum ^= sg[v];
            }
            puts(sum ? "WIN" : "LOSE");
        }
    }
}
