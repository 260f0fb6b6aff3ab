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
  'duty.sentinel': [
    'Reads the request for gaps and risks before anything is planned.',
    '在规划之前，找出需求中的缺口和风险。',
  ],
  'duty.orchestrator': [
    'Advises the lead on how to split the job into milestones.',
    '就如何把任务拆成里程碑向负责人提出建议。',
  ],
  'duty.explorer': [
    'Maps the code that the job will touch, and changes nothing.',
    '摸清任务涉及的代码，不做任何修改。',
  ],
  'duty.spec-miner': ['Digs the requirements out of docs, tests and code.', '从文档、测试和代码中挖掘需求。'],
  'duty.test-writer': ['Writes the tests that the work will have to pass.', '编写后续工作必须通过的测试。'],
  'duty.worker': [
    'Builds one milestone, in its own files, and submits it to the checks.',
    '在自己的文件内完成一个里程碑，并提交检查。',
  ],
  'duty.critic': [
    'Reviews a change that it did not write, and passes or fails it.',
    '评审他人写的改动，判定通过与否。',
  ],
  'duty.challenger': ['Looks for the case that breaks the change.', '寻找能推翻这次改动的反例。'],
  'duty.empirical-challenger': [
    'Tries to break the change by running experiments on it.',
    '通过实际运行实验来尝试推翻改动。',
  ],
  'duty.auditor': ['Reproduces the evidence for itself.', '独立复现证据。'],
  'duty.success-auditor': [
    'Judges the whole change against your original request.',
    '对照你最初的要求，评判全部改动。',
  ],
} satisfies Record<string, [string, string]>
