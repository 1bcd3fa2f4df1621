// Package parity holds only tests. They run the same scripts through Plumb and Terraform, and
// compare what the two report and store.
package parity
