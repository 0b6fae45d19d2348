import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.PackageTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Types;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Merges a source, and those that javac reads for it, into one file with no package:
 * {@code java THIS source javac-options...}. It prints their paths, a blank line, and that file.
 *
 * <p>Nothing can be imported from such a file, and its classes share all imports. So each name is spelt again
 * where it would no longer mean what javac found it to mean.
 */
public final class JudgeBundler {
    private static final int REFUSED = 3;
    private static final Pattern PUBLIC = Pattern.compile("\\bpublic\\b\\s*");

    private final Trees trees;
    private final Types types;
    /** The top-level classes of all the sources, and their packages. */
    private final Set<Element> own = new HashSet<>();
    /** What a simple name will mean: one of those classes, or else the first one that is imported by it. */
    private final Map<String, Element> meanings = new HashMap<>();
    private final Set<String> imports = new LinkedHashSet<>();

    private JudgeBundler(JavacTask task) {
        trees = Trees.instance(task);
        types = task.getTypes();
    }

    public static void main(String[] arguments) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        List<String> options = new ArrayList<>(Arrays.asList(arguments).subList(1, arguments.length));
        options.addAll(Arrays.asList("-proc:none", "-Xprefer:source"));
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        JavacTask task =
                (JavacTask) javac.getTask(null, files, said, options, null, files.getJavaFileObjects(arguments[0]));
        List<CompilationUnitTree> units = new ArrayList<>();
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.PARSE) units.add(event.getCompilationUnit());
            }
        });
        task.analyze();
        if (said.getDiagnostics().stream().anyMatch(remark -> remark.getKind() == Diagnostic.Kind.ERROR)) {
            System.exit(REFUSED);
        }

        StringBuilder out = new StringBuilder();
        units.forEach(unit -> out.append(unit.getSourceFile().getName()).append('\n'));
        out.append('\n').append(new JudgeBundler(task).merge(units));
        System.out.write(out.toString().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }

    private String merge(List<CompilationUnitTree> units) throws IOException {
        for (CompilationUnitTree unit : units) {
            for (Tree declaration : unit.getTypeDecls()) {
                if (declaration instanceof ClassTree) {
                    Element type = trees.getElement(new TreePath(new TreePath(unit), declaration));
                    own.addAll(Arrays.asList(type, type.getEnclosingElement()));
                    meanings.put(type.getSimpleName().toString(), type);
                }
            }
        }
        List<Rewriter> rewriters = new ArrayList<>();
        for (CompilationUnitTree unit : units) rewriters.add(new Rewriter(unit));
        rewriters.forEach(Rewriter::takeImports);
        List<String> parts = new ArrayList<>();
        if (!imports.isEmpty()) parts.add(String.join("\n", imports));
        for (Rewriter rewriter : rewriters) parts.add(rewriter.body(rewriter == rewriters.get(0)));
        return String.join("\n\n", parts).replace("\r\n", "\n") + "\n";
    }

    private boolean isOwn(Element element) {
        if (element == null || own.contains(element)) return element != null;
        return isMember(element) && isOwn(element.getEnclosingElement());
    }

    private static boolean isMember(Element element) {
        return element.getEnclosingElement() instanceof TypeElement;
    }

    private static String withoutPackage(Element element) {
        return (isMember(element) ? withoutPackage(element.getEnclosingElement()) + "." : "") + element.getSimpleName();
    }

    private final class Rewriter extends TreePathScanner<Void, Void> {
        private final CompilationUnitTree unit;
        private final String text;
        /** For each offset at which a change starts: where it ends, and the new text. */
        private final TreeMap<Integer, Map.Entry<Integer, String>> changes = new TreeMap<>();

        Rewriter(CompilationUnitTree unit) throws IOException {
            this.unit = unit;
            text = unit.getSourceFile().getCharContent(true).toString();
        }

        void takeImports() {
            for (ImportTree line : unit.getImports()) {
                MemberSelectTree name = (MemberSelectTree) line.getQualifiedIdentifier();
                Element imported = trees.getElement(trees.getPath(unit, name));
                boolean isNameTaken = imported instanceof TypeElement
                        && meanings.computeIfAbsent(name.getIdentifier().toString(), free -> imported) != imported;
                if (!isNameTaken && !isOwn(trees.getElement(trees.getPath(unit, name.getExpression())))) {
                    imports.add(text.substring(start(line), end(line)));
                }
            }
        }

        String body(boolean isSolution) {
            scan(unit, null);
            for (Tree declaration : unit.getTypeDecls()) {
                Tree modifiers = declaration instanceof ClassTree ? ((ClassTree) declaration).getModifiers() : null;
                if (!isSolution && modifiers != null && start(modifiers) >= 0) {
                    Matcher word = PUBLIC.matcher(text).region(start(modifiers), end(modifiers) + 1);
                    if (word.find()) changes.put(word.start(), Map.entry(word.end(), ""));
                }
            }
            StringBuilder body = new StringBuilder(text);
            changes.descendingMap().forEach((start, change) -> body.replace(start, change.getKey(), change.getValue()));
            return body.toString().trim();
        }

        @Override
        public Void visitPackage(PackageTree line, Void unused) {
            return replace(line, "");
        }

        @Override
        public Void visitImport(ImportTree line, Void unused) {
            return replace(line, "");
        }

        @Override
        public Void visitMemberSelect(MemberSelectTree name, Void unused) {
            Element meant = trees.getElement(getCurrentPath());
            boolean hasOwnPackage = meant instanceof TypeElement && own.contains(meant) && isWritten(name, meant);
            return hasOwnPackage ? replace(name, withoutPackage(meant)) : super.visitMemberSelect(name, unused);
        }

        @Override
        public Void visitIdentifier(IdentifierTree name, Void unused) {
            Element meant = trees.getElement(getCurrentPath());
            if (meant == null || !isWritten(name, meant) || isMember(meant) && isInScope(meant)) return null;
            if (isOwn(meant)) {
                boolean isLabel = meant.getKind() == ElementKind.ENUM_CONSTANT && isCaseLabel();
                boolean wasImported = isMember(meant) && meant.getModifiers().contains(Modifier.STATIC) && !isLabel;
                return wasImported ? replace(name, withoutPackage(meant)) : null;
            }
            boolean isHidden = meant instanceof TypeElement
                    && meanings.getOrDefault(name.getName().toString(), meant) != meant;
            return isHidden ? replace(name, ((TypeElement) meant).getQualifiedName().toString()) : null;
        }

        /** Whether a class around the current place has this member, by its own right or by inheritance. */
        private boolean isInScope(Element member) {
            for (TreePath path = getCurrentPath(); path != null; path = path.getParentPath()) {
                Element around = path.getLeaf() instanceof ClassTree ? trees.getElement(path) : null;
                if (around != null
                        && types.isSubtype(
                                types.erasure(around.asType()), types.erasure(member.getEnclosingElement().asType()))) {
                    return true;
                }
            }
            return false;
        }

        /** Newer compilers have a kind of tree for a label, which older ones cannot name. */
        private boolean isCaseLabel() {
            Tree parent = getCurrentPath().getParentPath().getLeaf();
            return parent instanceof CaseTree || parent.getKind().name().endsWith("CASE_LABEL");
        }

        /** javac adds trees of its own, as for the type behind {@code var}. */
        private boolean isWritten(Tree name, Element meant) {
            return start(name) >= 0
                    && start(name) < end(name)
                    && text.substring(start(name), end(name)).endsWith(meant.getSimpleName().toString());
        }

        private Void replace(Tree tree, String replacement) {
            changes.put(start(tree), Map.entry(end(tree), replacement));
            return null;
        }

        private int start(Tree tree) {
            return (int) trees.getSourcePositions().getStartPosition(unit, tree);
        }

        private int end(Tree tree) {
            return (int) trees.getSourcePositions().getEndPosition(unit, tree);
        }
    }
}
