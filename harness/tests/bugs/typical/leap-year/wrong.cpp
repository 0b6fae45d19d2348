// Forgets the rule about every 400 years.
#include <iostream>

#include "../fixed.h"
using namespace std;

int main() {
    int year;
    cin >> year;
    cout << ((year % 4 == 0 && year % 100 != 0) || (FIXED && year % 400 == 0)) << '\n';
}
