// Package container holds the field tables for GKE's node pools and
// autoscaling, and derives Terraform schemas and validation from them.
//
// A provider needs four calls. [Table.Install] adds the schema to a resource,
// expand.Create and expand.Update turn a plan into requests, and
// flatten.Resource turns a reply into state. Replies must come through
// [Transport] or [Decode], because the generated client cannot tell an absent
// field from a false one.
//
// Seven rules then hold for every field:
//
//  1. Unwritten is unsent, and what GKE picks is no diff.
//  2. Written is held, false and 0 included.
//  3. An update changes only what the plan showed.
//  4. State holds the effective value.
//  5. Spelling is not change.
//  6. Mistakes fail at plan.
//  7. Nothing is lost unannounced.
//
// [AddPoolRows] extends a table to the whole node pool. [Wrap] adds what the SDK
// cannot put into a plan, such as a warning that an inline pool will be deleted.
//
// [Fetch], [Start] and [Wait] retry calls and wait for operations, for a provider
// that has no such code of its own.
//
// The tables bind to the caller's structs by JSON tag, so they serve both
// container/v1 and container/v1beta1. A fork derives its own with [Table.Patch].
package container
