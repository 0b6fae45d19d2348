//! Keeps a class-data-sharing archive for each JVM, with the classes that contest programs load.
//! The JVM's own archive lacks `Scanner` and formatting, which then take a third of a short run.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use crate::exec::os::files::Stamp;
use crate::toolchain::build_dir::BuildDir;
use crate::toolchain::cache::{Entry, Key};
use crate::toolchain::shortcut::Shortcut;

const ARCHIVE: &str = "classes.jsa";

const TRAINING: &str = r#"
import java.io.*;
import java.util.*;

class Training {
    public static void main(String[] arguments) throws IOException {
        Scanner scanner = new Scanner(new ByteArrayInputStream("1 2 3.5 x\n".getBytes()));
        List<Long> numbers = new ArrayList<>(List.of((long) scanner.nextInt(), scanner.nextLong()));
        numbers.sort(Comparator.comparingLong(number -> -number));
        new StringTokenizer(new BufferedReader(new InputStreamReader(System.in)).readLine() + "");
        new PriorityQueue<>(new TreeSet<>(new ArrayDeque<>(numbers))).stream().mapToLong(number -> number).sum();
        new PrintWriter(System.out).printf("%d %.2f%n", 1, scanner.nextDouble()).flush();
    }
}
"#;

pub struct ClassArchive {
    pub java: PathBuf,
}

impl ClassArchive {
    /// A JVM that cannot use the archive starts without it, and would say so on stdout.
    pub fn options(entry: &Entry) -> Vec<OsString> {
        let archive = entry.path.join(ARCHIVE);
        let mut option = OsString::from("-XX:SharedArchiveFile=");
        option.push(&archive);
        if archive.exists() { vec![option, "-Xlog:disable".into()] } else { Vec::new() }
    }
}

impl Shortcut for ClassArchive {
    fn key(&self) -> Key {
        let jvm = (Stamp::of(&self.java), std::env::var_os("JAVA_HOME"));
        Key::default().with(TRAINING).with(format!("{jvm:?}"))
    }

    fn announcement(&self) -> &'static str {
        "archiving the JVM's classes, once, so that later runs start sooner"
    }

    fn make(&self, dir: &mut BuildDir) -> Result<()> {
        dir.write(&dir.aside("Training.java"), TRAINING)?;
        let mut java = |options: &str| {
            let options = "-XX:+UseSerialGC -XX:-UsePerfData -Xmx256m".split(' ').chain(options.split(' '));
            dir.compile([self.java.clone().into()].into_iter().chain(options.map(OsString::from)).collect())
        };
        if java("-XX:DumpLoadedClassList=list -XX:TieredStopAtLevel=1 Training.java")?.is_ok()
            && java("-Xshare:dump -XX:SharedClassListFile=list -XX:SharedArchiveFile=made")?.is_ok()
        {
            std::fs::rename(dir.aside("made"), dir.product.join(ARCHIVE))?;
        }
        Ok(())
    }
}
