#include <cstdio>
#include <set>
#include <vector>
using namespace std;

int colour[100001];
vector<int> near[100001];

set<int> colours(int v, int parent) {
    set<int> all;
    for (int child : near[v]) {
        if (child == parent) continue;
        set<int> below = colours(child, v);
        if (all.empty()) all.swap(below);
        all.insert(below.begin(), below.end());
    }
    all.insert(colour[v]);
    printf("%zu\n", all.size());
    return all;
}

int main() {
    int n;
    scanf("%d", &n);
    for (int v = 1; v <= n; v++) scanf("%d", colour + v);
    for (int u, v; --n && scanf("%d %d", &u, &v);) near[u].push_back(v), near[v].push_back(u);
    colours(1, 0);
}
