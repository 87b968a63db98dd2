// Package scoretest is the default test of package diff. docs/default-test.md defines it.
package scoretest
