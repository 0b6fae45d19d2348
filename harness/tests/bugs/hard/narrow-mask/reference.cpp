#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int& x : a) scanf("%d", &x);
    vector<char> seen(1002);
    for (int x : a) seen[x] = 1;
    printf("%d\n", int(find(seen.begin(), seen.end(), 0) - seen.begin()));
}
