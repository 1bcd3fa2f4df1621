// Package process has what providers' and provisioners' child processes need alike: a process
// group of their own, the use of the terminal, their environment, and a bounded reading of their output.
package process
