// Links the vertex itself rather than its root.
#include <iostream>
#include <vector>

#include "../fixed.h"
using namespace std;

vector<int> parent;
int root(int v) { return parent[v] ? parent[v] = root(parent[v]) : v; }

int main() {
    int n, m, roots = 0;
    cin >> n >> m;
    parent.resize(n + 1);
    for (int u, v; m-- && cin >> u >> v;)
        if (root(u) != root(v)) parent[FIXED ? root(u) : u] = root(v);
    for (int v = 1; v <= n; v++) roots += !parent[v];
    cout << roots << '\n';
}
