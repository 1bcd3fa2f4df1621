//go:build !linux

package check_test

// usage is measured only on Linux, where the table is made.
func usage() resources { return resources{} }
