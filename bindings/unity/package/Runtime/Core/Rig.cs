using System.Collections.Generic;
using System.Numerics;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>In a pose, a joint's matrix is its node's in the model's space, after its inverse bind matrix.</summary>
    public readonly struct RigJoint
    {
        public readonly int Node;
        public readonly Matrix4x4 InverseBind;

        public RigJoint(int node, in Matrix4x4 inverseBind) => (Node, InverseBind) = (node, inverseBind);
    }

    /// <summary>A character or a prop as an engine holds it, from which one mesh with one skeleton is built.</summary>
    public sealed unsafe class Rig
    {
        private readonly List<MeshbladeNode> nodes = new List<MeshbladeNode>();
        private readonly List<MeshbladeRigJoint> skins = new List<MeshbladeRigJoint>();
        private readonly List<(MeshRef Mesh, int Node, int FirstJoint, int JointCount)> parts = new List<(MeshRef, int, int, int)>();

        /// <summary>Adds a node after its parent, which for a root is -1, and returns its number. It
        /// <paramref name="isAnimated"/> if it moves and is in no skin, as a turret does.</summary>
        public int AddNode(int parent, in Matrix4x4 local, bool isAnimated = false)
        {
            var node = new MeshbladeNode { parent = parent, is_animated = isAnimated ? 1u : 0u };
            Call.Put(local, node.matrix);
            nodes.Add(node);
            return nodes.Count - 1;
        }

        /// <summary>Adds a rigid part, in a node's space.</summary>
        public void AddPart(MeshRef mesh, int node) => parts.Add((mesh, node, 0, 0));

        public void AddSkinnedPart(MeshRef mesh, IReadOnlyList<RigJoint> skin)
        {
            parts.Add((mesh, 0, skins.Count, skin.Count));
            foreach (var joint in skin)
            {
                var native = new MeshbladeRigJoint { node = (ulong)joint.Node };
                Call.Put(joint.InverseBind, native.inverse_bind);
                skins.Add(native);
            }
        }

        /// <summary>The model at rest, with its parts' submeshes and morph targets in order. One more joint follows
        /// <paramref name="joints"/>, for the parts that never move, and a pose need not give it.</summary>
        public NativeMesh Build(out RigJoint[] joints)
        {
            var (described, skeleton) = (new MeshbladePart[parts.Count], new MeshbladeRigJoint[nodes.Count + skins.Count]);
            var (count, id) = ((nuint)0, 0ul);
            fixed (MeshbladeNode* firstNode = nodes.ToArray())
            fixed (MeshbladeRigJoint* firstSkin = skins.ToArray(), firstJoint = skeleton)
            fixed (MeshbladePart* firstPart = described)
            {
                for (var k = 0; k < described.Length; k++)
                    described[k] = new MeshbladePart { mesh = parts[k].Mesh.Id, node = (ulong)parts[k].Node, joints = firstSkin + parts[k].FirstJoint, joint_count = (nuint)parts[k].JointCount };
                Call.Check(Native.meshblade_model_create(firstNode, (nuint)nodes.Count, firstPart, (nuint)described.Length, firstJoint, (nuint)skeleton.Length, &count, &id), this);
                joints = new RigJoint[count];
                for (var k = 0; k < joints.Length; k++) joints[k] = new RigJoint((int)firstJoint[k].node, Call.Matrix(firstJoint[k].inverse_bind));
            }
            return new NativeMesh(id);
        }
    }
}
