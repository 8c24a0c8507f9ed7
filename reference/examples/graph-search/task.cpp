#include "problem.h"

#include <numeric>

struct Edge {
    int source;
    int target;
};

static std::vector<Edge> draw_edges(const Problem& problem, Random& random) {
    std::vector<Edge> edges(problem.edges);
    if (problem.file.empty()) {
        // As on a map, an edge leads to a vertex nearby, so a large graph has many levels.
        constexpr int reach = 4096;
        for (int k = 0; k < problem.edges; ++k) {
            // The first edges leave the start, since a search that ends at once would show nothing.
            const int source = k < 4 ? 0 : random.below(problem.vertices);
            edges[k] = {source, int((source + random.below(reach)) % problem.vertices)};
        }
        return edges;
    }
    // The file's vertices get other numbers for each seed, except for the start.
    std::vector<int> numbers(problem.vertices);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (int i = problem.vertices - 1; i > 1; --i) {
        std::swap(numbers[i], numbers[1 + random.below(i)]);
    }
    const auto stored = problem.file.as<Edge>();
    for (int k = 0; k < problem.edges; ++k) {
        edges[k] = {numbers.at(stored[k].source), numbers.at(stored[k].target)};
    }
    return edges;
}

void make_inputs(Problem& problem, Random& random) {
    const std::vector<Edge> edges = draw_edges(problem, random);
    // Each start first points past its vertex's edges, and moves down as they are stored.
    std::fill(problem.edge_starts.begin(), problem.edge_starts.end(), 0);
    for (const Edge& edge : edges) {
        ++problem.edge_starts[edge.source];
    }
    std::partial_sum(problem.edge_starts.begin(), problem.edge_starts.end(),
                     problem.edge_starts.begin());
    for (const Edge& edge : edges) {
        problem.targets[--problem.edge_starts[edge.source]] = edge.target;
    }
}

// A vertex often has several right parents, so there is no one answer for a `solve` to give.
// Instead, this searches the graph itself, and notes the vertices whose parent is a right one.
std::string check(const Problem& problem, const Output& got) {
    std::vector<int> distances(problem.vertices, -1);
    std::vector<char> has_right_parent(problem.vertices);
    std::vector<int> queue{0};
    distances[0] = 0;
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const int vertex = queue[next];
        for (int k = problem.edge_starts[vertex]; k < problem.edge_starts[vertex + 1]; ++k) {
            const int target = problem.targets[k];
            if (distances[target] < 0) {
                distances[target] = distances[vertex] + 1;
                queue.push_back(target);
            }
            if (distances[target] == distances[vertex] + 1 && got.visits[target].parent == vertex) {
                has_right_parent[target] = true;
            }
        }
    }
    for (int vertex = 0; vertex < problem.vertices; ++vertex) {
        const Visit visit = got.visits[vertex];
        if (visit.distance != distances[vertex]) {
            return "Vertex " + std::to_string(vertex) + " has the distance " +
                   std::to_string(visit.distance) + ", which should be " +
                   std::to_string(distances[vertex]) + '.';
        }
        if (visit.distance > 0 && !has_right_parent[vertex]) {
            return "Vertex " + std::to_string(vertex) + " has the parent " +
                   std::to_string(visit.parent) +
                   ", which is not the vertex before it on any shortest path.";
        }
    }
    return "";
}
