// Package process has what providers' and provisioners' child processes need alike: a process
// group of their own, the use of the terminal, and a bounded reading of their output.
package process
