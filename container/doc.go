// Package container holds the field tables for GKE's node pools and clusters,
// and derives Terraform schemas and validation from them.
//
// [NodePool] and [Cluster] are small tables, which [AddPoolRows] and
// [AddClusterRows] extend to the whole resource. Package managed builds a
// resource from one. Eight rules then hold for every field:
//
//  1. Unwritten is unsent, and what GKE picks is no diff.
//  2. Written is held, false and 0 included.
//  3. An update changes only what the plan showed.
//  4. State holds the effective value.
//  5. Spelling is not change.
//  6. Mistakes fail at plan.
//  7. Nothing is lost unannounced.
//  8. Removed is undone.
//
// A provider that keeps its own callbacks follows docs/migrating.md instead.
// [Table.Install] adds the schema to its resource, package expand turns a plan into
// requests, package flatten turns a reply into state, and [Wrap] plans what the SDK
// cannot. Its replies must come through [Transport] or [Decode], because the
// generated client cannot tell an absent field from a false one. [Fetch], [Start]
// and [Wait] retry calls and wait for operations.
//
// The tables bind to the caller's structs by JSON tag, so they serve both
// container/v1 and container/v1beta1. A fork derives its own with [Table.Patch].
package container
