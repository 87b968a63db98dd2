// This file keeps the folder's data out of the module that users download. There is no Go code here.
module github.com/wastenot-bio/wastenot/evaluation/accuracy

go 1.26.0
