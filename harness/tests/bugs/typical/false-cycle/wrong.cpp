// Takes a second visit in one search for a cycle.
#include <iostream>
#include <vector>

#include "../fixed.h"
using namespace std;

vector<vector<int>> arcs;
vector<int> search_of;

bool loops(int u, int search) {
    if (search_of[u]) return search_of[u] == search;
    search_of[u] = search;
    for (int v : arcs[u])
        if (loops(v, search)) return true;
    if (FIXED) search_of[u] = -1;
    return false;
}

int main() {
    int n, m, found = 0;
    cin >> n >> m;
    arcs.resize(n + 1), search_of.resize(n + 1);
    for (int u, v; m-- && cin >> u >> v;) arcs[u].push_back(v);
    for (int u = 1; u <= n; u++) found |= loops(u, u);
    cout << found << '\n';
}
