// Settles a vertex when it is first queued.
#include <iostream>
#include <queue>
#include <vector>

#include "../fixed.h"
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> edges(n + 1);
    for (int u, v, w; m-- && cin >> u >> v >> w;) edges[u].push_back({v, w}), edges[v].push_back({u, w});
    vector<long long> far(n + 1, -1);
    priority_queue<pair<long long, int>> queue;
    for (queue.push({far[1] = 0, 1}); !queue.empty();) {
        auto [minus, u] = queue.top();
        queue.pop();
        if (-minus > far[u]) continue;
        for (auto [v, w] : edges[u])
            if (far[v] < 0 || (FIXED && far[u] + w < far[v])) queue.push({-(far[v] = far[u] + w), v});
    }
    cout << far[n] << '\n';
}
