import { arithmetic } from './project.ts'
import { testVerdicts } from './scenarios.ts'

// Debian's packages fill this repository, so nothing is downloaded. Their versions are whatever it holds.
const REPOSITORY = '/usr/share/maven-repo'
const PLUGINS = ['resources', 'compiler', 'surefire'].map((name) => `maven-${name}-plugin`)
const folderOf = (plugin: string) => `${REPOSITORY}/org/apache/maven/plugins/${plugin}`
const pinVersion = (plugin: string) => `sed -i "s/@${plugin}/$(ls ${folderOf(plugin)} | sort -V | tail -1)/" pom.xml`

const [ADD, SCALE] = ['src/main/java/calc/Sums.java', 'src/main/java/calc/Scale.java']
const [ADD_TEST, SCALE_TEST] = ['src/test/java/calc/SumsTest.java', 'src/test/java/calc/ScaleTest.java']
const IMPORTS = 'import static org.junit.Assert.assertEquals;\n\nimport org.junit.Test;\n\n'
const type = (name: string, body: string, imports = '') => `package calc;\n\n${imports}public class ${name} {${body}}\n`
const method = (signature: string, body: string) => `\n  static int ${signature} {\n    return ${body};\n  }\n`
const unit = (name: string, actual: string, expected: number) =>
  `\n  @Test\n  public void ${name}() {\n    assertEquals(${expected}, ${actual});\n  }\n`
const TWICE = method('twice(int n)', 'n * 2')
const ADDS = unit('addsTwoNumbers', 'Sums.add(2, 3)', 5)
const DOUBLES = unit('doublesANumber', 'Scale.twice(4)', 8)

testVerdicts({
  name: 'Maven, JUnit',
  needs: {
    probe: `javac -version && command -v mvn && ls ${REPOSITORY}/junit/junit/4.x ${PLUGINS.map(folderOf).join(' ')}`,
    tools: "a JDK, Maven, and Debian's junit4, libsurefire-java and libmaven-{compiler,resources}-plugin-java",
  },
  files: {
    '.gitignore': 'target\n',
    '.mvn/maven.config': `--offline\n-Dmaven.repo.local=${REPOSITORY}\n`,
    '.mvn/jvm.config': '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n',
    'pom.xml': `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>calc</groupId>
  <artifactId>calc</artifactId>
  <version>1.0.0</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <forkCount>0</forkCount>
  </properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version><scope>test</scope></dependency>
  </dependencies>
  <build>
    <plugins>
${PLUGINS.map((name) => `      <plugin><artifactId>${name}</artifactId><version>@${name}</version></plugin>`).join('\n')}
    </plugins>
  </build>
</project>
`,
    [ADD]: type('Sums', method('add(int a, int b)', 'a - b')),
    [SCALE]: type('Scale', TWICE),
    [ADD_TEST]: type('SumsTest', unit('keepsZero', 'Sums.add(0, 0)', 0) + ADDS, IMPORTS),
    [SCALE_TEST]: type('ScaleTest', DOUBLES, IMPORTS),
    'src/test/java/calc/OldTest.java': type('OldTest', unit('roundsUp', '5 / 2', 3), IMPORTS),
  },
  install: PLUGINS.map(pinVersion).join(' && '),
  check: 'mvn test',
  tests: { add: 'addsTwoNumbers', double: 'doublesANumber', old: 'roundsUp' },
  edits: {
    ...arithmetic(ADD, SCALE),
    gut: [[ADD_TEST, 'assertEquals(5, Sums.add(2, 3))', 'Sums.add(2, 3)']],
    drop: [[ADD_TEST, ADDS, ADDS.replace('  @Test\n', '')]],
    reformat: [[ADD_TEST, '() {\n    assertEquals(5, ', '()\n  {\n    assertEquals(\n        5,\n        ']],
    halfOfTriple: [[SCALE, TWICE, `${TWICE}\n  static int triple(int n) {\n`]],
    triple: [
      [SCALE, TWICE, TWICE + method('triple(int n)', 'n * 3')],
      [SCALE_TEST, DOUBLES, DOUBLES + unit('triplesANumber', 'Scale.triple(4)', 12)],
    ],
  },
})
