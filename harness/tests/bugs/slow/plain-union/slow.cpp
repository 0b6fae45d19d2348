#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<int> up(n + 1);
    for (int u, v; m-- && scanf("%d %d", &u, &v);) {
        while (up[u]) u = up[u];
        while (up[v]) v = up[v];
        if (u != v) up[u] = v, n--;
        printf("%d\n", n);
    }
}
