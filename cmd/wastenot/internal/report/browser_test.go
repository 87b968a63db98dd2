package report

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// startBrowser starts Chromium, or skips the test if there is none. $CHROMIUM
// names a browser that is not on the path, and makes its absence a failure.
func startBrowser(t *testing.T) context.Context {
	t.Helper()
	path := os.Getenv("CHROMIUM")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if found, err := exec.LookPath(name); path == "" && err == nil {
			path = found
		}
	}
	if path == "" {
		t.Skip("no Chromium on the path or in $CHROMIUM, so the report is not tested in a browser")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx,
		chromedp.ExecPath(path), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WindowSize(1200, 900),
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("disable-dev-shm-usage", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root with its sandbox
	)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// tab is a report that is open in the browser.
type tab struct {
	*testing.T
	ctx context.Context //nolint:containedctx // chromedp's handle of a tab is a context
}

// write saves the report's page, and returns its address.
func write(t *testing.T, r *Report) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(render(t, r)), 0o600); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

// open shows the report from a file, as a user would. The test fails if the page
// ever writes to the console or requests anything.
func open(browser context.Context, t *testing.T, r *Report) tab {
	t.Helper()
	address := write(t, r)
	ctx, cancel := chromedp.NewContext(browser)
	var mutex sync.Mutex
	var faults []string
	loaded := false
	t.Cleanup(func() {
		cancel()
		mutex.Lock()
		defer mutex.Unlock()
		if len(faults) > 0 || !loaded {
			t.Errorf("saw the page's own request: %v; faults:\n%s", loaded, strings.Join(faults, "\n"))
		}
	})
	err := chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprint("exception: ", e.ExceptionDetails.Exception.Description))
		case *runtime.EventConsoleAPICalled:
			faults = append(faults, fmt.Sprintf("console: %s", e.Args[0].Value))
		case *log.EventEntryAdded:
			faults = append(faults, "log: "+e.Entry.Text)
		case *network.EventRequestWillBeSent:
			if e.Request.URL == address {
				loaded = true
			} else if !strings.HasPrefix(e.Request.URL, "data:") {
				faults = append(faults, "request: "+e.Request.URL)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	b := tab{t, ctx}
	b.do(chromedp.Navigate(address))
	if _, err := chromedp.Run(ctx, chromedp.Poll[string]("document.body.dataset.ready", chromedp.WithPollingTimeout(time.Minute))); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func evaluate[T any](b tab, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (b tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// until requires that an expression becomes true, since the page unpacks and draws in its own time.
func (b tab) until(expression string) bool {
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool](expression, chromedp.WithPollingTimeout(20*time.Second)))
	return err == nil
}

// shows requires that the first visible element matching selector comes to hold the text.
func (b tab) shows(selector, want string) {
	b.Helper()
	text := fmt.Sprintf("([...document.querySelectorAll(%q)].find(e => e.checkVisibility())?.textContent ?? '(hidden)')", selector)
	if !b.until(fmt.Sprintf("%s.includes(%q)", text, want)) {
		b.Errorf("%s shows %.400q, want %q in it", selector, evaluate[string](b, text), want)
	}
}

// pick chooses the option of a menu that starts with the text.
func (b tab) pick(selector, text string) {
	b.Helper()
	evaluate[bool](b, fmt.Sprintf(`{
		const menu = document.querySelector(%q);
		[...menu.options].find(option => option.text.startsWith(%q)).selected = true;
		["input", "change"].every(name => menu.dispatchEvent(new Event(name, {bubbles: true})));
	}`, selector, text))
}

// series returns the data of each of a figure's series of one type.
func (b tab) series(figure, kind string) [][][2]*float64 {
	b.Helper()
	return evaluate[[][][2]*float64](b, fmt.Sprintf(`echarts.getInstanceByDom(document.querySelector("#%s .chart")).getOption().series
		.filter(s => s.type === %q && s.data.length).map(s => s.data)`, figure, kind))
}

// pointOf returns where a figure draws a point, once that is in view.
func (b tab) pointOf(figure string, point [2]*float64) (left, top float64) {
	b.Helper()
	at := evaluate[[]float64](b, fmt.Sprintf(`{
		const holder = document.querySelector("#%s .chart");
		holder.scrollIntoView({block: "center"});
		const [x, y] = echarts.getInstanceByDom(holder).convertToPixel("grid", [%g, %g]);
		[holder.getBoundingClientRect().left + x, holder.getBoundingClientRect().top + y];
	}`, figure, *point[0], *point[1]))
	return at[0], at[1]
}

// saved presses the buttons that match selector, and returns the files that they save.
func (b tab) saved(selector string) map[string][]byte {
	b.Helper()
	return evaluate[map[string][]byte](b, fmt.Sprintf(`(async () => {
		const files = {};
		let blob;
		URL.createObjectURL = (b) => { blob = b; return "#"; };
		for (const button of document.querySelectorAll(%q)) {
			if (!button.checkVisibility()) continue;
			const name = await new Promise((resolve) => {
				HTMLAnchorElement.prototype.click = function () { resolve(this.download); };
				button.click();
			});
			files[name] = btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
		}
		return files;
	})()`, selector))
}

func (b tab) emulate(device emulation.SetDeviceMetricsOverrideParams, media string) {
	b.Helper()
	_, deviceErr := chromedp.Call(b.ctx, emulation.SetDeviceMetricsOverride, device)
	_, mediaErr := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media})
	if err := errors.Join(deviceErr, mediaErr); err != nil {
		b.Fatal(err)
	}
}

// resize sets the window's width, and waits until the charts have followed.
func (b tab) resize(width int64) {
	b.Helper()
	b.emulate(emulation.SetDeviceMetricsOverrideParams{Width: width, Height: 800, DeviceScaleFactor: 1}, "screen")
	if !b.until(fmt.Sprintf(`innerWidth === %d && [...document.querySelectorAll(".chart")].every(c => !c.checkVisibility() || c.clientWidth === echarts.getInstanceByDom(c).getWidth())`, width)) {
		b.Errorf("the charts do not follow a width of %d", width)
	}
}

// legible requires that no text is cut off or overprinted.
func (b tab) legible() {
	b.Helper()
	audit, err := os.ReadFile("testdata/audit.js")
	if err != nil {
		b.Fatal(err)
	}
	if faults := evaluate[[]string](b, string(audit)); len(faults) > 0 {
		b.Errorf("at %d px:\n%s", evaluate[int](b, "innerWidth"), strings.Join(faults, "\n"))
	}
}
