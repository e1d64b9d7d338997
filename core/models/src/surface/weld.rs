use limelight_world::{Mesh, Vertex};

/// A position with more variants than this may get one twice, which keeps the time linear.
const LONGEST_SEARCH: usize = 16;

/// Joins the corners that have one position index and equal values, since many exporters give each
/// corner a normal and a UV of its own. It also gives the position index of each vertex.
pub fn weld(corners: impl ExactSizeIterator<Item = (u32, Vertex)>) -> (Mesh, Vec<u32>) {
    const NONE: u32 = u32::MAX;
    // A chained hash table. Position indices are dense, so their low bits are the hash.
    let mut latest = vec![NONE; corners.len().next_power_of_two()];
    let mask = latest.len() - 1;
    let (mut earlier, mut sources) = (Vec::new(), Vec::new());
    let mut mesh = Mesh { vertices: Vec::new(), indices: Vec::with_capacity(corners.len()) };
    for (source, vertex) in corners {
        let head = &mut latest[source as usize & mask];
        let chain = std::iter::successors(Some(*head), |&at| earlier.get(at as usize).copied());
        let known = (chain.take(LONGEST_SEARCH).take_while(|&at| at != NONE))
            .find(|&at| sources[at as usize] == source && mesh.vertices[at as usize] == vertex);
        mesh.indices.push(known.unwrap_or_else(|| {
            earlier.push(std::mem::replace(head, mesh.vertices.len() as u32));
            sources.push(source);
            mesh.vertices.push(vertex);
            *head
        }));
    }
    mesh.vertices.shrink_to_fit();
    (mesh, sources)
}
