duties:
- id: d82312c58e4
  actor: 海滨市防汛防台风指挥部
  modality: must
  action: 指挥
  object: 全市防台风工作
  quote: 海滨市防汛防台风指挥部（以下简称市防指）统一指挥全市防台风工作。
  section: '2'
  hazard: typhoon
  phase: response
  confidence: '0.88'
- id: d389554ae73
  actor: 市防指办公室（以下简称市防办）
  modality: must
  action: 承担
  object: 市防指日常工作
  quote: 市防指办公室（以下简称市防办）承担市防指日常工作。
  section: '2'
  hazard: typhoon
  phase: response
  confidence: '0.82'
- id: dd335db3ca2
  actor: 市防办
  modality: must
  action: 组织
  object: 防台风演练
  quote: 市防办每年组织一次防台风演练。
  section: '3'
  hazard: typhoon
  phase: preparedness
  every: 365 d
  timing: 每年
  confidence: '0.95'
- id: de78c880fd4
  actor: 市民政局
  modality: must
  action: 检查
  object: 避难场所
  quote: 市民政局在每年汛期前检查避难场所，储备食品和饮用水。
  section: '3'
  hazard: typhoon
  phase: preparedness
  every: 365 d
  timing: 在每年汛期前
  confidence: '0.96'
- id: d46ba2b0ef1
  actor: 市民政局
  modality: must
  action: 储备
  object: 食品和饮用水
  quote: 市民政局在每年汛期前检查避难场所，储备食品和饮用水。
  section: '3'
  hazard: typhoon
  phase: preparedness
  every: 365 d
  timing: 在每年汛期前
  confidence: '0.82'
- id: dc91d71bcd8
  actor: 各区人民政府
  modality: must
  action: 报告
  object: 险情
  quote: 各区人民政府在险情发生后1小时内向市防办报告险情。
  section: '4.1'
  hazard: typhoon
  phase: response
  recipient: 市防办
  within: 1 h
  timing: 在险情发生后1小时内
  confidence: '0.96'
- id: dab51f91538
  level: IV
  actor: 市防指
  modality: must
  action: 启动
  object: IV级应急响应
  quote: 市防指启动IV级应急响应，向社会发布通告。
  section: 4.2.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: dedd8d49ffb
  level: IV
  actor: 市防指
  modality: must
  action: 发布
  object: 通告
  quote: 市防指启动IV级应急响应，向社会发布通告。
  section: 4.2.2
  hazard: typhoon
  phase: level
  recipient: 社会
  confidence: '0.94'
- id: d590fb63811
  level: IV
  actor: 监测预报单位
  modality: must
  action: 报送
  object: 监测预报信息
  quote: 监测预报单位每6小时向市防办报送一次监测预报信息。
  section: 4.2.2
  hazard: typhoon
  phase: level
  recipient: 市防办
  every: 6 h
  timing: 每6小时
  confidence: '0.96'
- id: dec2b5b7080
  level: IV
  actor: 市防办
  modality: must
  action: 转发
  object: 监测预报信息
  quote: 市防办收到监测预报信息后，向各区人民政府转发监测预报信息。
  section: 4.2.2
  hazard: typhoon
  phase: level
  recipient: 各区人民政府
  timing: 收到监测预报信息后
  confidence: '0.96'
- id: d5f28814ba1
  level: IV
  actor: 市海洋局
  modality: must
  action: 通知
  object: 海上渔船回港避风
  quote: 市海洋局通知海上渔船回港避风。
  section: 4.2.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: d9ec9e93e57
  status: checked
  level: IV
  actor: 市水务局
  modality: must
  action: 巡查
  object: 海堤和水闸
  quote: 市水务局巡查海堤和水闸。
  section: 4.2.2
  hazard: typhoon
  phase: level
  within: 2 h
  confidence: '1.00'
- id: de80455ef48
  level: III
  actor: 市防指
  modality: must
  action: 启动
  object: III级应急响应
  quote: 市防指启动III级应急响应，主持召开会商会议，视情派出工作组。
  section: 4.3.2
  hazard: typhoon
  phase: level
  confidence: '0.95'
- id: d67a1416749
  level: III
  actor: 市防指
  modality: must
  action: 主持召开
  object: 会商会议
  quote: 市防指启动III级应急响应，主持召开会商会议，视情派出工作组。
  section: 4.3.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: deab1c18cd9
  level: III
  actor: 市防指
  modality: may
  action: 派出
  object: 工作组
  quote: 市防指启动III级应急响应，主持召开会商会议，视情派出工作组。
  section: 4.3.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: db6e9d654ac
  level: III
  actor: 监测预报单位
  modality: must
  action: 报送
  object: 监测预报信息
  quote: 监测预报单位每3小时向市防办报送一次监测预报信息。
  section: 4.3.2
  hazard: typhoon
  phase: level
  recipient: 市防办
  every: 3 h
  timing: 每3小时
  confidence: '0.96'
- id: dfdf52622dd
  level: III
  actor: 市海洋局
  modality: must
  action: 核查
  object: 渔船回港情况
  quote: 市海洋局在12小时内核查渔船回港情况，并向市防办报告核查结果。
  section: 4.3.2
  hazard: typhoon
  phase: level
  within: 12 h
  timing: 在12小时内
  confidence: '0.96'
- id: df1ab2f4e2a
  level: III
  actor: 市海洋局
  modality: must
  action: 报告
  object: 核查结果
  quote: 市海洋局在12小时内核查渔船回港情况，并向市防办报告核查结果。
  section: 4.3.2
  hazard: typhoon
  phase: level
  recipient: 市防办
  confidence: '0.89'
- id: db48ecfb2fd
  level: III
  actor: 渔船
  modality: must_not
  action: 出海作业
  quote: 渔船不得出海作业。
  section: 4.3.2
  hazard: typhoon
  phase: level
  confidence: '0.95'
- id: d8c7c7b298a
  level: III
  actor: 市住房城乡建设局
  modality: must
  action: 加固
  object: 塔吊和户外广告牌
  quote: 市住房城乡建设局加固塔吊和户外广告牌。
  section: 4.3.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: dc80fd704da
  level: III
  actor: 市民政局
  modality: must
  action: 开放
  object: 避难场所
  quote: 市民政局开放避难场所。
  section: 4.3.2
  hazard: typhoon
  phase: level
  confidence: '0.95'
- id: dfd72fb86c7
  level: II
  actor: 市防指
  modality: must
  action: 启动
  object: II级应急响应
  quote: 市防指启动II级应急响应，发布人员转移指令。
  section: 4.4.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: dd42af3ff34
  level: II
  actor: 市防指
  modality: must
  action: 发布
  object: 人员转移指令
  quote: 市防指启动II级应急响应，发布人员转移指令。
  section: 4.4.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: d48da0b450d
  level: II
  actor: 监测预报单位
  modality: must
  action: 报送
  object: 监测预报信息
  quote: 监测预报单位每1小时向市防办报送一次监测预报信息。
  section: 4.4.2
  hazard: typhoon
  phase: level
  recipient: 市防办
  every: 1 h
  timing: 每1小时
  confidence: '0.96'
- id: d289a752840
  level: II
  actor: 各区人民政府
  modality: must
  action: 转移
  object: 低洼地区居民至避难场所
  quote: 各区人民政府在台风登陆前6小时将低洼地区居民转移至避难场所。
  section: 4.4.2
  hazard: typhoon
  phase: level
  timing: 在台风登陆前6小时
  confidence: '0.90'
- id: def3d3e1df7
  level: II
  actor: 市教育局
  modality: must
  action: 通知
  object: 全市学校停课
  quote: 市教育局通知全市学校停课。
  section: 4.4.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: d979dc48952
  level: II
  actor: 市公安局
  modality: must
  action: 封闭
  object: 跨海大桥
  quote: 当跨海大桥风力达到10级时，市公安局封闭跨海大桥。
  section: 4.4.2
  hazard: typhoon
  phase: level
  condition: 当跨海大桥风力达到10级时
  confidence: '0.96'
- id: d3b7ac50bbd
  level: I
  actor: 市防指
  modality: must
  action: 启动
  object: I级应急响应
  quote: 市防指启动I级应急响应，必要时请求驻地部队支援。
  section: 4.5.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: d799894f870
  level: I
  actor: 市防指
  modality: may
  action: 请求
  object: 驻地部队支援
  quote: 市防指启动I级应急响应，必要时请求驻地部队支援。
  section: 4.5.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: dbe68ba5012
  level: I
  actor: 市交通运输局
  modality: must
  action: 停运
  object: 公交和轮渡
  quote: 市交通运输局停运公交和轮渡。
  section: 4.5.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: de580edad0f
  level: I
  actor: 市水务局
  modality: must
  action: 做好
  object: 防台风工作
  quote: 市水务局按照本预案4.2.2条规定做好防台风工作。
  section: 4.5.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: da3fb60d3b6
  level: I
  actor: 市消防救援支队
  modality: must
  action: 搜救
  object: 被困人员
  quote: 市消防救援支队搜救被困人员。
  section: 4.5.2
  hazard: typhoon
  phase: level
  confidence: '0.96'
- id: df4bc3b0ece
  actor: 各区人民政府
  modality: must
  action: 报告
  object: 灾情
  quote: 各区人民政府在应急响应结束后24小时内向市防办报告灾情。
  section: '5'
  hazard: typhoon
  phase: recovery
  recipient: 市防办
  within: 24 h
  timing: 在应急响应结束后24小时内
  confidence: '0.88'
- id: dbae7d26698
  actor: 市供电局
  modality: must
  action: 抢修
  object: 受损线路
  quote: 市供电局抢修受损线路，恢复供电。
  section: '5'
  hazard: typhoon
  phase: recovery
  confidence: '0.96'
- id: dd696adc9aa
  actor: 市供电局
  modality: must
  action: 恢复
  object: 供电
  quote: 市供电局抢修受损线路，恢复供电。
  section: '5'
  hazard: typhoon
  phase: recovery
  confidence: '0.96'
- id: de429c49ea5
  actor: 市防办
  modality: must
  action: 组织
  object: 总结评估
  quote: 市防办组织总结评估。
  section: '5'
  hazard: typhoon
  phase: recovery
  confidence: '0.96'
unread: []
groups:
- name: 监测预报单位
  members: 市气象局; 市水文局; 市海洋局
  quote: 监测预报单位包括市气象局、市水文局和市海洋局。
merges:
- name: 市防指办公室
  into: 市防指办公室（以下简称市防办）
  why: spelling
- name: 海滨市防汛防台风指挥部
  into: 市防指
  why: abbreviation
- name: 市防指办公室
  into: 市防办
  why: abbreviation
- name: 报送
  into: 报告
  why: synonym
terms:
- name: 市防指
  type: agency
- name: 市防办
  type: agency
- name: 报告
  type: verb
- name: 各区人民政府
  type: agency
- name: 监测预报信息
  type: information
- name: 启动
  type: verb
- name: 市民政局
  type: agency
- name: 监测预报单位
  type: agency
- name: 市海洋局
  type: agency
- name: 市水务局
  type: agency
- name: 市供电局
  type: agency
- name: 避难场所
  type: place
- name: 组织
  type: verb
- name: 发布
  type: verb
- name: 通知
  type: verb
- name: 社会
  type: agency
- name: 渔船
  type: agency
- name: 市住房城乡建设局
  type: agency
- name: 市教育局
  type: agency
- name: 市公安局
  type: agency
- name: 市交通运输局
  type: agency
- name: 市消防救援支队
  type: agency
- name: 全市防台风工作
  type: matter
- name: 市防指日常工作
  type: matter
- name: 防台风演练
  type: matter
- name: 食品和饮用水
  type: resource
- name: 险情
  type: information
- name: IV级应急响应
  type: matter
- name: 通告
  type: information
- name: 海上渔船回港避风
  type: resource
- name: 海堤和水闸
  type: place
- name: III级应急响应
  type: matter
- name: 会商会议
  type: matter
- name: 工作组
  type: resource
- name: 渔船回港情况
  type: information
- name: 核查结果
  type: information
- name: 塔吊和户外广告牌
  type: resource
- name: II级应急响应
  type: matter
- name: 人员转移指令
  type: information
- name: 低洼地区居民至避难场所
  type: place
- name: 全市学校停课
  type: place
- name: 跨海大桥
  type: place
- name: I级应急响应
  type: matter
- name: 驻地部队支援
  type: matter
- name: 公交和轮渡
  type: resource
- name: 防台风工作
  type: matter
- name: 被困人员
  type: people
- name: 灾情
  type: information
- name: 受损线路
  type: resource
- name: 供电
  type: matter
- name: 总结评估
  type: matter
- name: 指挥
  type: verb
- name: 承担
  type: verb
- name: 检查
  type: verb
- name: 储备
  type: verb
- name: 转发
  type: verb
- name: 巡查
  type: verb
- name: 主持召开
  type: verb
- name: 派出
  type: verb
- name: 核查
  type: verb
- name: 出海作业
  type: verb
- name: 加固
  type: verb
- name: 开放
  type: verb
- name: 转移
  type: verb
- name: 封闭
  type: verb
- name: 请求
  type: verb
- name: 停运
  type: verb
- name: 做好
  type: verb
- name: 搜救
  type: verb
- name: 抢修
  type: verb
- name: 恢复
  type: verb
source:
- id: part 1 of 1
  format: stormplan-review 1
  note: The plan as it was read. Leave this as it is.
  data: zpcom2xdnoakeo6woqainblendbrrrrehb5yoyrax6dxozldwc756yhejoolk44uf55zl5c3tvfsgo5yw5mfciiluf3rr6fyjjhuag7ibaiqsciyleqrqolajlhalf6skhgkuvkssk6k2j3shkkuvijpftxm52cyj7gufijmvjivn3u5dthxjthw52vnpryq7i2notd7hpg5pw7o75z7eoqhl4pamkxqo5tj64poq4yt5lrgz5tkvtnlpez53gv2nbzue2e6zdow5uwahx7xp256kp4lwy3b4kp7u4xk5fw7252rnpz6vkviv7sqyvz5kzkhwvu355hsc2xcfxxkag76irr22wxmtnj3zxwt7hoz5jes25rcqkotou6dvxhofhzxtu63anao5qeqlrf7j6ganqqkisx7j5tah4eu3o33zvckq5nxnporhwiwzgfnf7bd7cwnvrxtpaybcwu4hfjhe4shu4n6kx6p3phohbmo2t6mjktrhy6vkff6wxrri3ho746fbgm6t7gskgtqzftcoeccr64xcvfp74qo7m777cs4plz5x6u4dok5l5lxwwqzmzfjuflxtkttstntdsdzirvcbw27knlfxmcgcfs3rs3eax7ldkcc36rlxl4qpsvughgjahsl6ipdbjefeiy66xaselpahfyrg37fboaqcarmuudp5fzuqrfi63ovow3ovdj6gtesoaw2ialvnjonmtvxygovnktjqmj6uisbnf2m3vnvbhn6inthzajh3qjx5hhj5h7fsxsklqjxznw3cjbjpmfpbevjbjhyqwkfzfznafay36pyqsp65dcdirgzntrcxkgnj432nz63yww5nyfpbqsgpw5qkvx66odgf6gpyox4zawibzzr7lyi4v2cmn66otcw2ftwjp5fp3cydp75v6p7647l5556ug4upleigevlkxhb6pwisxrintaclpeaeg4ebxcjrl474wakq2jmhgurjlmxwyifznylj5nttxwbcnaasbrcugilphrdcydqpqsxm2xgqa2lnlo2nob6g6ntjumj2ej63xsob2xssi6jfuzytzx2vwzafovsbea4gznarwgkvhn5xaa3e6xdqxxpk3fexlpb5pnzvjpouvrpoztsojssqojvvte4ugdfz5t56doj7oofmco43g6c7degcadaugcctmievgiqakimi6udgc5taicjdkxfbcupwfjyz7kzqtcbmqo2jhryxslqjevxt27pim7c4xm2npctca6m6cf3ntznzq7sitbt5wgqe7dwgikldzpg236vhmj2tzgsmcnrzajtu7v4epkquwlgnbz62znnumfqy4wvl5hwzey574v5uhltsk2cuy4a5wxxue6taktw675njgn65vyd56uolj7yxvts2k54armrhlvslq565n5br5xbuk3spvyle3fnwsevg2f3wcavjkwrksufglm64k2ylsqmj23knokfvrvinb3nen3ibnw3v7m5wiwzcolabod73aj7exn3s5d4vn3alwr3haxxvj5b76jlovn5mxzx7brr7vmtfjt2zfdtsnd7pix2ir4x2kfugefltlumsnunimirbpe3erb6fyorcluegcpflxsqjso7ebuwxnuegsxbmpynqjd4534r4it4jyvbdcki4r7ftt6hjsdqjjucbdfj2efgdlujxfd66jtwgx66hp7fe3lsm4buxfvdqh2gqnwfczmf5x3lum7iteceexvy3tuq76l4wrot47lnal3o6pekotqhj3fzttnoyumxyk3ctwnel2sznr5u43u4omxyw3obmflq3e4bwanlxpjjrnpuukae3y3pmlwn47o4f7zea2wqktuzokitv2cpwdiadnunwbbh5hirz23aj72z6e4vmuajz5agxtgltit33dgofhnyha43iyuydn4xxfq6qn3vlduz45stqzxr7ty5mrv5vzhlyxnz7iy5klhxg4ujip7wxctcbtnc5sy2x6nx5bcqlytcvbsbhzei5wfgutukyytxhz3v44crosi2pjyqcpskeu5djrgauzr2d6xnhkljrru6m7tk6yo3byitl4e5g4nikwatlwspkevupfeboy7rfn2umj37bi4ilfpi3aexwfoasba63zsonunmgdxyygmiuufwiksgvb7d2do4e56zigcmd2lzwiyk42rllaabgpmfgnmwfz3sl65n3ddzevamacklqro4poy5szq6pyptwzs77hw5xc5auqsztxfmy265jxvn6hpveee5ssgl47qp7m6tknyflzswxhuh5nfzuw2t3cld5gmbmgxmpwip3qvdbiwby3epszwblhtcwixyzrt4cix3fkaflxm7xsc4ekd4j7rfwf3zw6ydws46ixoy6pbi5o33p7kuppvcpmrl5ufucyb73kigexxdmai53f7te4tgp6d6oxocn23u4o4f7x3e4h5ctmxvoktblcsvywwgnuofpqvt7jo3ziz7zdhuruecpndd6tntxz7ujphdatjc2hqla7cevuimixwkuwmmxh3odaqzhqpdjsrivy67od3lox3ingcvbnx4qp6n2ybwdl6pwqbv4xaewoa6ihu7likyiymvvypr5p5e3wpusjo22p2lojtsx5mnyzumw7v3jkdl4sf4ryw4kjcerhq5odtmhq4co7gcrl6bevr32azv7tfshrzkuncjcbds3ikgubr5fmecimxfj323oalmruwikfhitqfghh2buummjbihtibgiumxy5jasyndtmijnp2x3nlsr32g57jyshxvneiczq2qjdlhsvt5wvo6tlbididqkf4jeolwpbh562oh7bxqqyrmd2gqczbsd6yirjifcvhct5lldleo62tj5drj6pe4zves6zzv3hzkk6jkfieorwuh3xoipp3tyuchf6ui7fzb6lu453wdjwcf3wwaoxo6vf3acrpsa6loijjvkhfojxsgbahhgt6yzeioukbznigxriy2olprgaynbjenvqyu5xdepxkntas6rywmkebqr4j6zjc6fq4beapwcj7u62nwviuemzoq4ukavsmyqhglnnzy4zkyov7dnrzhjpm5rrinlc6xmfwb4puf7vohw2t6lqqkrziyu5b4l37cp5a36aauitenyh4pposzzfdre2lhpat4hhyhyssynldpdk3qvtzwokufmkis6lefhqyzuy627btz6g776yk6sh4zyjqh63ft7htzphxmz3kyybjdyeajrer4w3ivrj27pbaek7njyxpo23sbdumqdjouhpw3arfgpxj4mux6x3zqzda7cqtqpzvtyptvjtu6sw677tfzyyzxvbzwy2eyk3z4p37v777hu6h2zblxhe3o7ctkow7wbiae3vfm6om56rs4hxv3dk75cy7cxc76mv74ge4m3exi23ypfuhgnswls47fogkys6wjy7napy7koneom6sjcdxelmr4vzwszw2aclzjl3azdvtggou2dxqwboawcvbocahi4sr576pumjvt5uy4tx6ej5detzgce7pipcw623acgmut5kbo3yrb6iy3ucxoxgjfuw2whrthqx3ihdqnpsgyfcrblnbpicr3usvrc4tighez7olfcdets6dudbyrjwa4vuvy3vnau7bfhbax2634kfsa3mo4xr6danxbpa4r5dacxsyezxqzrhvdztc7d7ag3wulf3dkolnwmi7gvba6m6qb633wz5td7g4enmrnsnm2xi62yc2nnn7hkahwigej4ebj3cddw4p4nradmhykqlcfipas6k6rbrhoihpy6ddo7z6b6svtbtmn5g3ocjy55hp6s4ng2kmrei4bf5h2ighsvcdewdsdywmnt3spvtouee47fzcgl7xrfmobn4e5rralfc2t3jreygg2bltrkxcbk26abushjbjckkfwemgrnrpkcnz3ryxt3uyikqs6eulact5i2j3fhj3g4h2weejyq2sg5pb7j2lfmov32nw3onerxp4gvw57njjd5gclltvnkjyg6g5qyk67xswf6ttzt5b54yjy2yrt55arp5oc45gcyxmusmke644nv7mowr3s5xyacoem4jjyefqiyub7qipuam3v4m3pv3igi4wmiufzvnqivzdraikoi5do2kujhvfluquq3qxgqjkmn6r62my7ih3jxpbusdt24wxrfvikhql4vnzpgfxslyeo3ikf5eepwgo3fmiq2fto6a7udesmuoloe7ylo6tn3xqfj7766s66zc56pqqr7ll325utq4yrhpmeamzgzkxrfkxnct3ds6pfm7wgcttw4etssyro4e3shtcrs72uickgitfmv4eih354zlk5jmhvym7wky35es2tujd62g6upldfgspfzsb2gfquhxsmsxaofscq2f2w7tbr232b4wgessalxmwasspwgxrlpld7ejd7gfpbzlekygqoitoft2eaytjpy2gl4cyyl6kpwyhrqtc37hofplmsusdchuwybecpejrf7a2cn6nypezfglnjqwmygsv6wmmk4rawjeh7yv4loydjx3oaixr5j7sppen5b7xfuzdljen72q7jqcg2i4wmqsyrz3koee7vhecyom5bmrxpvoxursis55gle7vgei7nmzabwpbpf3palc6ennaiwdbfpduop5v66fv7irzpnizux2gi45yqu3r4obubiopuygthhnqdinba5c7yxhix2pnlhlnbbf6hzaqffkahka6weyvciuy3kvxruukrrsfw66yia67bz4x5v6xgebhu5n5ssgr7vj6i4jk6kp6dqituybydhbeiejzxag4sbs3wfumyrnmpq7mirupvpkvtvnzkybjlcaadwbd5pka6tf4fgsm35q6db5urw2hdansfhshanbrso4iqhn76dnj25ne3x6wzzkewh7xkzlpww5u6o34qvx6f4vgmwyaughnsbwego2hb4bcq77h6as3cht4bzm5papftqevxvb7zkn2dnprdytrdknkhzpzzjpbselx3kgpp2f6s3yd7xrijdhwpeylm5q6ogb4adjgmm22cxu4zuhq626vljjozx3kf4p27riitv6iwxyxhlbwx3fiuikzsl5umleudrh2vsbfiikp6tf4detphkmbzggpos32vvhgv4u6w7mfpylumqlpsqcdv4nxdgvoezkszbopubfazwhxjibkafx3wrkhsormiupvowvw35oxqtfosadzxelizqhqd6oep2dhflknegizz3ynn5hacusyugcsiauctmbzhgu72pm25co47lm23l3c7cettohvgfqfvaz5xryiyduzgcbnv2qnntprarw2mctnbgug2j3edera5unoeahae366nfu7jdjb2v6qkboqbxgcdyrr2lrrkl5fh6pcibcvmsh76xds4m2ppjitftktcqgrdjqezlfcncy2vhydnbrb2votuyhuyiy6m63z6u6f3ee7f73n4mlqpkwimvpuhyb5wiiix2kclcrvnhlm762hcy4nodsgujlayjeq5gjb5datuiesytj7i2ibirpva45xd67hrfsythi6avkrj2z2rndr4jklettlxu2lpwelhx765k3jys5fki5jmva4aw4dvv77ih4np72h6tvdao5he25nwvmuaileukb6tlsbzw2rzcc2a2jfydnolra2ah4qxqfufpafttehrvzcrmwia7qxawqno64jlh6b6zn52jia3x72u7t62wpuoihwrqggzp6wen6zycbjfwe7j32m6qkcur3a7ypizpl4b4lkn7qhgqfwgw4gdoemngvdq7k4naurkqieiwbyvzzoa3kd7s5van3jtyggei63khco75b7iccmewhcqxrece2elchhm2nccy3qkltqubf6jfi2nmd6ggavokcngjrqgg4ezf7myei4t4yquheup4ywiohsu4iqrhncdhkkqkoqdqovuxzltyiivncgkd6aafmxqdsaie2yemb24asfiupglpx6n7srs36kkwnpu3yn7pwhowsok4jr3mw2pqhymcfq4ogauzg3qqlalqwnbsjjb743ajgpyawfbxomznyvytr5s4out5hlbtb5jzqway62rwqlg7zvq5r7ioynppbxezgng5hgrhbbnmxuppn33ns6rq24rqt6zdg7bv6th6tyjwrqids4l6qx3sudyysjmh4velq4tsml4ikirzlva7njwybqusomegs4ubfwepih7oijth74gcoule74umrt7jeuspoif7vkicbx5rc6wgajciwenc2ogiz7tsccsb4apkrgty4y47ajgpthwzbxmdz3kwgp2w4ejo4m4pvsmurgdrmviuq4uf7ohd2znbsnsqqhjgpsq5im3lsfe3six6illrraongxrc6jrrzqe3huerzed7guyohsywilbhnjtmqxye5kzxaxqxtae6kbgbbt3iwadrqmbwxfm74qcmtxaqcqa7f26asfpuigp2qcn2dz6me3pmyyphamhcx22mm5rdjwofqfqecvr6r6is7id3g7vwjalzxavbhp7ktm4twybxfozxvzghalkw2tadz66ogy7cmcmjditqxsm4hpahdttl3ibzglficnkkbszvmv6a3xelg2btc6lylmefaov4rzdsuiufb7b4fcddt4gfcoyjzyayu25hrcikzsmhfita3dvceufafohp4xtuvwrn6task4oad2qidqtyhicfwxtlsublw4zqc4x6cgmfqoauwdvlyhf2doy2a3v6apzojtgqrx5aw2mu77evu7otrl7gvaxyy3vl43h5ax63672zymxvx6p73qfj4jmtcjfchr4v3lubsakyr5i65apvxagbq6lxpqerirawjlat5qgizyzwxfeaqoapduibx6s2mns625ydfirhekl2azvrfu2julibakqd5kjrdnoi6oteerzvr34ntivtw7xhtmk33tjx5ogdpzu4etpoybgui46pzbx2coi2qas7idehqwqzsd2soobge6p6aggoptbahy6pesmf24hide7esie6huhvyp5dejfbtbcw4jc4ogzthqr55ihrojmhpyx5p3am4h5vcvqv3qxtuvyeag4va2zrlz7fhjiwin5q776r3yxfk4aohd5s6dud5l7oi4gva7yob2gpcf2j5c44jan5vsvt5k7ftxaprmyv6z5c6agxj7v2tdwlqf6utl2mbjovzrsbwxktshaw6l2i5atfpu4ey5ih26h7hagkzgm7uqusihg62sei5jvs72yayxbarijyw6n7npt6axsp6xwgcjwc6yd4cvrl3bvlr7ofgwbp6yydmaawka4aztuqrf4l6f6ykpmcsgoithuzrntqbbe77tux2yvxl5jhrqmyshndlwjheqdf3fjh3qofr7gq5xif5gvyqn6i7tvesmegihau75c4c3vithteie7mcgiw4qjxzkkfsxi73d7zmqd2apxiu7nnod43vet7v3bd5ojapisuf75asjpviq7spndbqpzywkvd54x2smt2mrgjlukdkt5atcqlfgohvacghxi6gd7krephzlb44f7rgmcs574nl7mnwxze3j7lsujsoydqy27qf4th73yzmszo65cgjokbpg3unh2m7qqsmgglkxnyv3ycy2lx7phbw3ftphr6knnvo67g4t7qd5hv6v4q
