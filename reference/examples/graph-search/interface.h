// What the search has found out about one vertex.
struct Visit {
    int distance; // How many edges the shortest path from vertex 0 has, or -1 if there is none.
    int parent;   // The vertex before this one on such a path.
};
