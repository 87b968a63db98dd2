package cli

import (
	"context"
	"path/filepath"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/shard"
	"github.com/wastenot-bio/wastenot/diff"
)

// maxShards is far above any cluster's need, and keeps the folder listable.
const maxShards = 10_000

type shardCmd struct {
	Prepare shardPrepareCmd `cmd:"" help:"Learn what all features share, and split the table."`
	Test    shardTestCmd    `cmd:"" help:"Test the features of one shard."`
	Merge   shardMergeCmd   `cmd:"" help:"Adjust p-values over all shards, and write diff's result table."`
}

func (*shardCmd) Help() string {
	return `The result is byte for byte that of diff with the default test and one --term. workflow/Snakefile runs these steps on a cluster.

Example, on the files of "wastenot demo --out DIR":

  wastenot shard prepare counts.tsv --metadata samples.tsv --design diet --subject mouse --shards 2 --out pieces
  wastenot shard test pieces 1
  wastenot shard test pieces 2
  wastenot shard merge pieces --out diff.tsv`
}

type shardPrepareCmd struct {
	Input  inputFlags  `embed:""`
	Design designFlags `embed:""`
	baselineFlags
	MinFold float64 `group:"Test" placeholder:"X" help:"As for diff."`
	Shards  int     `required:"" placeholder:"N" help:"How many shards to make."`
	outFolderFlag
}

func (c *shardPrepareCmd) Run(ctx context.Context, con *console) error {
	if c.Shards < 1 || c.Shards > maxShards {
		return usageErrorf("--shards takes 1 to %d", maxShards)
	}
	spec, err := c.Design.spec()
	if err != nil {
		return err
	}
	c.Input.Reading.Scratch = con.scratch
	loaded, q, opts, err := con.loadTest(ctx, &c.Input, &c.Design, &testFlags{baselineFlags: c.baselineFlags, MinFold: c.MinFold})
	if err != nil {
		return err
	}
	opts.Threads = con.threads
	plan, err := diff.Prepare(ctx, loaded.Study, q, opts)
	if err != nil {
		return err
	}
	if loaded.Study, err = new(keepFlag).narrow(loaded.Study, spec); err != nil {
		return err
	}
	doubts, err := loaded.Screening.Doubts(ctx, loaded.Study, con.threads)
	if err != nil {
		return err
	}
	var outputs []output
	for _, file := range shard.Split(loaded.Study, q, spec, c.Design.query(), plan, doubts, c.Shards, version()) {
		outputs = append(outputs, output{file.Name, file.Write})
	}
	return con.writeFolder(c.Out, outputs...)
}

type shardTestCmd struct {
	Folder string `arg:"" help:"The folder that prepare wrote. The result goes there too."`
	Shard  int    `arg:"" help:"The shard's number, from 1."`
}

func (c *shardTestCmd) Run(ctx context.Context, con *console) error {
	folder, err := shard.Open(c.Folder, version())
	if err != nil {
		return err
	}
	if c.Shard < 1 || c.Shard > folder.Shards() {
		return usageErrorf("%s has shards 1 to %d", c.Folder, folder.Shards())
	}
	update, erase := con.progress("Testing")
	defer erase()
	file, err := folder.Test(ctx, c.Shard, diff.Options{Threads: con.threads, Progress: update})
	if err != nil {
		return err
	}
	return con.writeFile(outFile(filepath.Join(c.Folder, file.Name)), file.Write)
}

type shardMergeCmd struct {
	Folder string `arg:"" help:"The folder that prepare wrote, with every shard tested."`
	levelFlag
	outFileFlag
}

func (c *shardMergeCmd) Run(ctx context.Context, con *console) error {
	folder, err := shard.Open(c.Folder, version())
	if err != nil {
		return err
	}
	result, err := folder.Merge(con.scratch)
	if err != nil {
		return err
	}
	if err := analysis.ReviewHits(folder.Doubts(), float64(c.FDR), result); err != nil {
		return err
	}
	return con.writeDiff(ctx, c.Out, result, c.FDR)
}
