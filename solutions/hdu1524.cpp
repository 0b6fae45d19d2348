// HDU 1524, "A Chess Game": tokens move along the edges of an acyclic graph.
//
// Each token is a game of its own, worth the mex of the vertices that it can move to.
// O(vertices + edges) a graph, then O(tokens) a query.
#include "fastio.h"
#include "grundy.h"

typedef std::vector<std::vector<int> > Graph;

static const int UNKNOWN = -1;

static int grundy_value(int vertex, const Graph& successors, std::vector<int>& known) {
    if (known[vertex] == UNKNOWN) {
        std::vector<int> reachable(successors[vertex].size());
        for (std::size_t i = 0; i < reachable.size(); ++i) {
            reachable[i] = grundy_value(successors[vertex][i], successors, known);
        }
        known[vertex] = mex(reachable);
    }
    return known[vertex];
}

static std::vector<int> grundy_table(const Graph& successors) {
    const int vertices = static_cast<int>(successors.size());
    std::vector<int> known(vertices, UNKNOWN);
    for (int vertex = 0; vertex < vertices; ++vertex) grundy_value(vertex, successors, known);
    return known;
}

int main() {
    while (const int vertices = read_int()) {
        Graph successors(vertices);
        for (int vertex = 0; vertex < vertices; ++vertex) successors[vertex] = read_ints(read_int());
        const std::vector<int> table = grundy_table(successors);
        while (const int tokens = read_int()) {
            std::puts(grundy_sum(table, read_ints(tokens)) != 0 ? "WIN" : "LOSE");
        }
    }
    return 0;
}
