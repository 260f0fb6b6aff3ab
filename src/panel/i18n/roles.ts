export const ROLE_WORDS = {
  'role.sentinel': ['Sentinel', '哨兵'],
  'role.orchestrator': ['Orchestrator', '编排者'],
  'role.explorer': ['Explorer', '探索者'],
  'role.spec-miner': ['Spec miner', '规格挖掘者'],
  'role.test-writer': ['Test writer', '测试编写者'],
  'role.worker': ['Worker', '执行者'],
  'role.critic': ['Critic', '评审者'],
  'role.challenger': ['Challenger', '挑战者'],
  'role.empirical-challenger': ['Empirical challenger', '实证挑战者'],
  'role.auditor': ['Auditor', '审计者'],
  'role.success-auditor': ['Success auditor', '终审者'],
  'role.lead': ['The lead', '负责人'],
  'role.helper': ['A helper', '助手'],
  'role.bystander': ['Another chat', '其他对话'],
  'duty.sentinel': ['Vets a plan before you see it.', '在你看到计划之前先行把关。'],
  'duty.orchestrator': [
    'Drafts a plan for the lead to choose from, and never code.',
    '起草计划供负责人选择，从不写代码。',
  ],
  'duty.explorer': [
    'Maps the code that the job will touch, and changes nothing.',
    '摸清任务涉及的代码，不做任何修改。',
  ],
  'duty.spec-miner': [
    'Digs out the contracts and invariants that a change must keep.',
    '挖掘改动必须遵守的约定和不变量。',
  ],
  'duty.test-writer': ['Writes the tests for one milestone, and nothing else.', '只为一个里程碑编写测试。'],
  'duty.worker': [
    'Builds one milestone, in its own files, and submits it to the checks.',
    '在自己的文件内完成一个里程碑，并提交检查。',
  ],
  'duty.critic': ['Looks for defects in work that it did not write.', '在他人的成果中查找缺陷。'],
  'duty.challenger': [
    'Attacks the premise, the measure or the baseline of a milestone.',
    '质疑里程碑的前提、度量方式或基线。',
  ],
  'duty.empirical-challenger': [
    'Tries to break the work with generated and extreme inputs.',
    '用自动生成的输入和极端输入查找漏洞。',
  ],
  'duty.auditor': [
    'Reproduces the evidence in a clean copy, and confirms that it can fail.',
    '在干净的副本中复现证据，并确认检查确实会失败。',
  ],
  'duty.success-auditor': [
    'Judges the whole change against your original request.',
    '对照你最初的要求，评判全部改动。',
  ],
} satisfies Record<string, [string, string]>
